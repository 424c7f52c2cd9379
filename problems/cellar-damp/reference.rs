use std::collections::VecDeque;

impl CellarDamp for Solution {
    fn days_until_damp(cellar: &[String]) -> Option<u32> {
        let mut plan: Vec<Vec<u8>> = cellar.iter().map(|row| row.as_bytes().to_vec()).collect();
        let mut queue = VecDeque::new();
        for (row, squares) in plan.iter().enumerate() {
            for (column, &square) in squares.iter().enumerate() {
                if square == b'~' {
                    queue.push_back((row, column, 0));
                }
            }
        }
        let mut days = 0;
        while let Some((row, column, day)) = queue.pop_front() {
            days = day;
            // A step off the top or the left wraps to a huge index, which `get_mut` refuses like any other.
            let sides =
                [(row.wrapping_sub(1), column), (row + 1, column), (row, column.wrapping_sub(1)), (row, column + 1)];
            for (row, column) in sides {
                if let Some(square @ b'.') = plan.get_mut(row).and_then(|squares| squares.get_mut(column)) {
                    *square = b'~';
                    queue.push_back((row, column, day + 1));
                }
            }
        }
        let stays_dry = plan.iter().any(|squares| squares.contains(&b'.'));
        if stays_dry { None } else { Some(days) }
    }
}
