// Looks over the whole plan on each day.
impl CellarDamp for Solution {
    fn days_until_damp(cellar: &[String]) -> Option<u32> {
        let mut plan: Vec<Vec<u8>> = cellar.iter().map(|row| row.as_bytes().to_vec()).collect();
        let mut days = 0;
        while plan.iter().any(|squares| squares.contains(&b'.')) {
            let is_damp =
                |&(row, column): &(usize, usize)| plan.get(row).and_then(|row| row.get(column)) == Some(&b'~');
            let mut reached = Vec::new();
            for row in 0..plan.len() {
                for column in 0..plan[row].len() {
                    let sides = [
                        (row.wrapping_sub(1), column),
                        (row + 1, column),
                        (row, column.wrapping_sub(1)),
                        (row, column + 1),
                    ];
                    if plan[row][column] == b'.' && sides.iter().any(is_damp) {
                        reached.push((row, column));
                    }
                }
            }
            if reached.is_empty() {
                return None;
            }
            for (row, column) in reached {
                plan[row][column] = b'~';
            }
            days += 1;
        }
        Some(days)
    }
}
