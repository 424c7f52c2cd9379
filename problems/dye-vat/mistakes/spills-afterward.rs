// Mixes in the whole pour, and only then spills the excess.
impl DyeVat for Solution {
    fn final_strength(capacity: f64, pours: &[(f64, f64)]) -> f64 {
        let (mut volume, mut strength) = (0.0, 0.0);
        for &(litres, poured) in pours {
            strength = (strength * volume + poured * litres) / (volume + litres);
            volume = capacity.min(volume + litres);
        }
        strength
    }
}
