// Weighs both sides anew for every ornament.
use std::cell::RefCell;
use std::rc::Rc;

impl HangingMobile for Solution {
    fn worst_tilt(root: Option<Rc<RefCell<TreeNode>>>) -> u64 {
        let Some(ornament) = root else { return 0 };
        let ornament = ornament.borrow();
        let tilt = weight(&ornament.left).abs_diff(weight(&ornament.right));
        tilt.max(Self::worst_tilt(ornament.left.clone())).max(Self::worst_tilt(ornament.right.clone()))
    }
}

fn weight(place: &Option<Rc<RefCell<TreeNode>>>) -> u64 {
    let Some(node) = place else { return 0 };
    let node = node.borrow();
    node.val as u64 + weight(&node.left) + weight(&node.right)
}
