// Averages every pour, as if the vat had no brim.
impl DyeVat for Solution {
    fn final_strength(capacity: f64, pours: &[(f64, f64)]) -> f64 {
        let _ = capacity;
        let grams: f64 = pours.iter().map(|(litres, strength)| litres * strength).sum();
        grams / pours.iter().map(|(litres, _)| litres).sum::<f64>()
    }
}
