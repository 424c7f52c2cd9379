// Reports the position in bytes.
impl KitchenTimer for Solution {
    fn seconds(text: &str) -> Result<u32, TimerError> {
        let mut number: Option<u64> = None;
        let mut total: Option<u64> = None;
        for (at, found) in text.char_indices() {
            if let Some(digit) = found.to_digit(10) {
                number = Some(number.unwrap_or(0).saturating_mul(10).saturating_add(digit.into()));
                continue;
            }
            if found == ' ' && number.is_none() {
                continue;
            }
            let count = number.take().ok_or(TimerError::Unexpected { at, found })?;
            let unit = unit_seconds(found).ok_or(TimerError::Unexpected { at, found })?;
            total = Some(total.unwrap_or(0).saturating_add(count.saturating_mul(unit)));
        }
        if number.is_some() {
            return Err(TimerError::MissingUnit);
        }
        u32::try_from(total.ok_or(TimerError::Empty)?).map_err(|_| TimerError::TooLong)
    }
}

fn unit_seconds(unit: char) -> Option<u64> {
    match unit {
        'h' | '時' => Some(3600),
        'm' | '分' => Some(60),
        's' | '秒' => Some(1),
        _ => None,
    }
}
