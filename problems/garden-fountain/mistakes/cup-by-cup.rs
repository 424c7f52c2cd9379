// Follows every cup. A basin's `val` counts down its room, and then says whose turn it is.
use std::cell::RefCell;
use std::rc::Rc;

impl GardenFountain for Solution {
    fn pour(root: Option<Rc<RefCell<TreeNode>>>, cups: u64) -> (u32, u64) {
        let mut full = 0;
        let spilled = (0..cups).filter(|_| reaches_lawn(&root, &mut full)).count();
        (full, spilled as u64)
    }
}

fn reaches_lawn(place: &Option<Rc<RefCell<TreeNode>>>, full: &mut u32) -> bool {
    let Some(basin) = place else { return true };
    let mut basin = basin.borrow_mut();
    if basin.val > 0 {
        basin.val -= 1;
        *full += u32::from(basin.val == 0);
        return false;
    }
    basin.val = -1 - basin.val;
    let goes_left = basin.right.is_none() || (basin.left.is_some() && basin.val == -1);
    reaches_lawn(if goes_left { &basin.left } else { &basin.right }, full)
}
