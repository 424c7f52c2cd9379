use std::cell::RefCell;
use std::rc::Rc;

impl SignpostTrail for Solution {
    fn count_found(root: Option<Rc<RefCell<TreeNode>>>) -> usize {
        found_below(&root, i64::MIN, i64::MAX)
    }
}

/// The walkers who come here are those who want a number strictly between `low` and `high`.
fn found_below(place: &Option<Rc<RefCell<TreeNode>>>, low: i64, high: i64) -> usize {
    let Some(hut) = place else { return 0 };
    let hut = hut.borrow();
    let number = i64::from(hut.val);
    let is_found = low < number && number < high;
    usize::from(is_found)
        + found_below(&hut.left, low, high.min(number))
        + found_below(&hut.right, low.max(number), high)
}
