// The reference's order only shows that one exists. The submitted order is replayed on its own.
fn check(limit: i32, crates: Vec<i32>, expected: Option<Vec<usize>>, actual: Option<Vec<usize>>) -> Result<(), String> {
    let Some(order) = actual else {
        return if expected.is_none() { Ok(()) } else { Err("a safe order exists".into()) };
    };
    if order.len() != crates.len() {
        return Err(format!("the order has {} entries for {} crates", order.len(), crates.len()));
    }
    let mut waiting: Vec<Option<i32>> = crates.into_iter().map(Some).collect();
    let mut tilt = 0;
    for index in order {
        let place = waiting.get_mut(index).ok_or_else(|| format!("there is no crate {index}"))?;
        tilt += place.take().ok_or_else(|| format!("crate {index} is loaded twice"))?;
        if tilt.abs() > limit {
            return Err(format!("crate {index} brings the tilt to {tilt}, beyond the limit of {limit}"));
        }
    }
    Ok(())
}
