// Shares with a missing child, whose half ends on the lawn.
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
            full += u32::from(cups >= holds);
            let over = cups.saturating_sub(holds);
            pending.extend([(basin.left.clone(), over.div_ceil(2)), (basin.right.clone(), over / 2)]);
        }
        (full, spilled)
    }
}
