// Never leaves out a side that is negative.
use std::cell::RefCell;
use std::rc::Rc;

impl TreetopWalk for Solution {
    fn best_walk(root: Option<Rc<RefCell<TreeNode>>>) -> i64 {
        let mut best = i64::MIN;
        descent(&root, &mut best);
        best
    }
}

fn descent(place: &Option<Rc<RefCell<TreeNode>>>, best: &mut i64) -> i64 {
    let Some(platform) = place else { return 0 };
    let platform = platform.borrow();
    let fun = i64::from(platform.val);
    let left = descent(&platform.left, best);
    let right = descent(&platform.right, best);
    *best = (*best).max(left + fun + right);
    fun + left.max(right)
}
