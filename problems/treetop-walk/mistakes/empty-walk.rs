// Allows a walk with no platforms.
use std::cell::RefCell;
use std::rc::Rc;

impl TreetopWalk for Solution {
    fn best_walk(root: Option<Rc<RefCell<TreeNode>>>) -> i64 {
        let mut best = 0;
        descent(&root, &mut best);
        best
    }
}

fn descent(place: &Option<Rc<RefCell<TreeNode>>>, best: &mut i64) -> i64 {
    let Some(platform) = place else { return 0 };
    let platform = platform.borrow();
    let fun = i64::from(platform.val);
    let left = descent(&platform.left, best).max(0);
    let right = descent(&platform.right, best).max(0);
    *best = (*best).max(left + fun + right);
    fun + left.max(right)
}
