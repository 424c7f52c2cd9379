// The statement's promises that ranges cannot express.
fn validate(towns: usize, winds: Vec<(usize, usize, u32)>) -> Result<(), String> {
    let mut leaving = vec![Vec::new(); towns];
    for wind @ (from, to, height) in winds {
        if from == to {
            return Err(format!("the wind {wind:?} leads from a town to itself"));
        }
        if leaving[from].contains(&(to, height)) {
            return Err(format!("the wind {wind:?} is listed twice"));
        }
        leaving[from].push((to, height));
    }
    let mut pending = vec![(0, 0)];
    while let Some((town, _)) = pending.pop() {
        if town == towns - 1 {
            return Ok(());
        }
        // Emptying a town's list marks it as visited.
        pending.append(&mut leaving[town]);
    }
    Err("the last town cannot be reached".into())
}
