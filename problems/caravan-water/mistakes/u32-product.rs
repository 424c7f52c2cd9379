// Multiplies price and litres in 32 bits.
use std::collections::VecDeque;

impl CaravanWater for Solution {
    fn least_cost(capacity: u32, stages: &[(u32, u32)]) -> Option<u64> {
        let mut lots: VecDeque<(u32, u32)> = VecDeque::new();
        let mut held = 0;
        let mut cost = 0;
        for &(price, miles) in stages {
            while let Some(&(paid, litres)) = lots.back() {
                if paid < price {
                    break;
                }
                lots.pop_back();
                held -= litres;
            }
            lots.push_back((price, capacity - held));
            held = capacity;

            let mut thirst = miles;
            while thirst > 0 {
                let (paid, litres) = lots.pop_front()?;
                let drunk = litres.min(thirst);
                cost += u64::from(paid * drunk);
                thirst -= drunk;
                held -= drunk;
                if drunk < litres {
                    lots.push_front((paid, litres - drunk));
                }
            }
        }
        Some(cost)
    }
}
