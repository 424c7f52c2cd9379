// Adds up the weights in an i32.
use std::cell::RefCell;
use std::rc::Rc;

impl HangingMobile for Solution {
    fn worst_tilt(root: Option<Rc<RefCell<TreeNode>>>) -> u64 {
        weigh(&root).1.into()
    }
}

fn weigh(place: &Option<Rc<RefCell<TreeNode>>>) -> (i32, u32) {
    let Some(ornament) = place else { return (0, 0) };
    let ornament = ornament.borrow();
    let (left, worst_left) = weigh(&ornament.left);
    let (right, worst_right) = weigh(&ornament.right);
    let worst = left.abs_diff(right).max(worst_left).max(worst_right);
    (left + right + ornament.val, worst)
}
