// Returns the tilt of the top ornament.
use std::cell::RefCell;
use std::rc::Rc;

impl HangingMobile for Solution {
    fn worst_tilt(root: Option<Rc<RefCell<TreeNode>>>) -> u64 {
        weigh(&root).1
    }
}

fn weigh(place: &Option<Rc<RefCell<TreeNode>>>) -> (u64, u64) {
    let Some(ornament) = place else { return (0, 0) };
    let ornament = ornament.borrow();
    let (left, _) = weigh(&ornament.left);
    let (right, _) = weigh(&ornament.right);
    let worst = left.abs_diff(right);
    (left + right + ornament.val as u64, worst)
}
