// Starts with bounds that a hut may have as its number.
use std::cell::RefCell;
use std::rc::Rc;

impl SignpostTrail for Solution {
    fn count_found(root: Option<Rc<RefCell<TreeNode>>>) -> usize {
        found_below(&root, i32::MIN, i32::MAX)
    }
}

fn found_below(place: &Option<Rc<RefCell<TreeNode>>>, low: i32, high: i32) -> usize {
    let Some(hut) = place else { return 0 };
    let hut = hut.borrow();
    let number = hut.val;
    let is_found = low < number && number < high;
    usize::from(is_found)
        + found_below(&hut.left, low, high.min(number))
        + found_below(&hut.right, low.max(number), high)
}
