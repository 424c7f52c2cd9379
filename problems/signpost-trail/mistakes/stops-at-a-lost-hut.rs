// Gives up on everything below a hut that is not found.
use std::cell::RefCell;
use std::rc::Rc;

impl SignpostTrail for Solution {
    fn count_found(root: Option<Rc<RefCell<TreeNode>>>) -> usize {
        found_below(&root, i64::MIN, i64::MAX)
    }
}

fn found_below(place: &Option<Rc<RefCell<TreeNode>>>, low: i64, high: i64) -> usize {
    let Some(hut) = place else { return 0 };
    let hut = hut.borrow();
    let number = i64::from(hut.val);
    if number <= low || number >= high {
        return 0;
    }
    1 + found_below(&hut.left, low, high.min(number)) + found_below(&hut.right, low.max(number), high)
}
