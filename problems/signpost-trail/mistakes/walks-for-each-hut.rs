// Walks from the root for every hut.
use std::cell::RefCell;
use std::rc::Rc;

impl SignpostTrail for Solution {
    fn count_found(root: Option<Rc<RefCell<TreeNode>>>) -> usize {
        let mut found = 0;
        let mut pending: Vec<_> = root.iter().cloned().collect();
        while let Some(hut) = pending.pop() {
            found += usize::from(stop_for(&root, hut.borrow().val).is_some_and(|stop| Rc::ptr_eq(&stop, &hut)));
            pending.extend(hut.borrow().left.clone());
            pending.extend(hut.borrow().right.clone());
        }
        found
    }
}

fn stop_for(root: &Option<Rc<RefCell<TreeNode>>>, number: i32) -> Option<Rc<RefCell<TreeNode>>> {
    let mut hut = root.clone()?;
    while hut.borrow().val != number {
        let next = if number < hut.borrow().val { hut.borrow().left.clone() } else { hut.borrow().right.clone() };
        hut = next?;
    }
    Some(hut)
}
