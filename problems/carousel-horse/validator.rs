fn validate(horses: Vec<u32>, _number: u32) -> Result<(), String> {
    let drops = (0..horses.len()).filter(|&at| horses[at] > horses[(at + 1) % horses.len()]).count();
    if drops <= 1 { Ok(()) } else { Err("the numbers must rise all the way round from the lowest".into()) }
}
