use std::cell::RefCell;
use std::rc::Rc;

// One long winding path with a few leaves, on which a new walk from every node is quadratic.
fn generate(rng: &mut Rng, size: usize) -> Option<Rc<RefCell<TreeNode>>> {
    let mut tree = None;
    let mut left_to_add = size;
    while left_to_add > 0 {
        let has_leaf = left_to_add > 1 && rng.chance(0.05);
        let leaf = if has_leaf { node(rng, None, None) } else { None };
        tree = if rng.chance(0.5) { node(rng, tree, leaf) } else { node(rng, leaf, tree) };
        left_to_add -= 1 + usize::from(has_leaf);
    }
    tree
}

fn node(
    rng: &mut Rng,
    left: Option<Rc<RefCell<TreeNode>>>,
    right: Option<Rc<RefCell<TreeNode>>>,
) -> Option<Rc<RefCell<TreeNode>>> {
    Some(Rc::new(RefCell::new(TreeNode { val: rng.range(-5_000..=100_000), left, right })))
}
