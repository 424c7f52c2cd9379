fn validate(_machines: usize, customers: Vec<(u32, u32)>) -> Result<(), String> {
    match customers.windows(2).find(|pair| pair[0].0 > pair[1].0) {
        Some(pair) => Err(format!("the customer {:?} is listed before {:?}, who arrives earlier", pair[0], pair[1])),
        None => Ok(()),
    }
}
