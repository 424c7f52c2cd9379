use std::cell::RefCell;
use std::rc::Rc;

// One long winding path, built from the bottom, whose huts are nearly all in order. A walk to each is quadratic.
fn generate(rng: &mut Rng, size: usize) -> Option<Rc<RefCell<TreeNode>>> {
    let (mut lowest, mut highest) = (0, 0);
    let mut trail = None;
    for _ in 0..size {
        // A step of 0 repeats a number, which hides the hut below that has it.
        let step = rng.range(0..=50);
        let hut = if rng.chance(0.5) {
            highest += step;
            TreeNode { val: highest, left: trail, right: None }
        } else {
            lowest -= step;
            TreeNode { val: lowest, left: None, right: trail }
        };
        trail = Some(Rc::new(RefCell::new(hut)));
    }
    trail
}
