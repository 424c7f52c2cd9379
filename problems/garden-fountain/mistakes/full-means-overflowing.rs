// Counts a basin only once it overflows.
use std::cell::RefCell;
use std::rc::Rc;

impl GardenFountain for Solution {
    fn pour(root: Option<Rc<RefCell<TreeNode>>>, cups: u64) -> (u32, u64) {
        let (mut full, mut spilled) = (0, 0);
        let mut pending = vec![(root, cups)];
        while let Some((place, cups)) = pending.pop() {
            let Some(basin) = place else {
                spilled += cups;
                continue;
            };
            let basin = basin.borrow();
            let holds = basin.val as u64;
            full += u32::from(cups > holds);
            let over = cups.saturating_sub(holds);
            match (basin.left.clone(), basin.right.clone()) {
                (left @ Some(_), right @ Some(_)) => pending.extend([(left, over.div_ceil(2)), (right, over / 2)]),
                (left, right) => pending.push((left.or(right), over)),
            }
        }
        (full, spilled)
    }
}
