use std::cell::RefCell;
use std::rc::Rc;

impl HangingMobile for Solution {
    fn worst_tilt(root: Option<Rc<RefCell<TreeNode>>>) -> u64 {
        weigh(&root).1
    }
}

/// The total weight of a subtree, and the worst tilt in it.
fn weigh(place: &Option<Rc<RefCell<TreeNode>>>) -> (u64, u64) {
    let Some(ornament) = place else { return (0, 0) };
    let ornament = ornament.borrow();
    let (left, worst_left) = weigh(&ornament.left);
    let (right, worst_right) = weigh(&ornament.right);
    let worst = left.abs_diff(right).max(worst_left).max(worst_right);
    (left + right + ornament.val as u64, worst)
}
