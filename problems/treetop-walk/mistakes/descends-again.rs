// Works out both descents anew for every platform.
use std::cell::RefCell;
use std::rc::Rc;

impl TreetopWalk for Solution {
    fn best_walk(root: Option<Rc<RefCell<TreeNode>>>) -> i64 {
        let Some(platform) = root else { return i64::MIN };
        let platform = platform.borrow();
        let here = descent(&platform.left) + i64::from(platform.val) + descent(&platform.right);
        here.max(Self::best_walk(platform.left.clone())).max(Self::best_walk(platform.right.clone()))
    }
}

fn descent(place: &Option<Rc<RefCell<TreeNode>>>) -> i64 {
    let Some(platform) = place else { return 0 };
    let platform = platform.borrow();
    (i64::from(platform.val) + descent(&platform.left).max(descent(&platform.right))).max(0)
}
