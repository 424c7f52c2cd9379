// Forgets the rest of the pour that fills the vat.
impl DyeVat for Solution {
    fn final_strength(capacity: f64, pours: &[(f64, f64)]) -> f64 {
        let (mut volume, mut strength) = (0.0, 0.0);
        for &(litres, poured) in pours {
            let fits = litres.min(capacity - volume);
            strength = (strength * volume + poured * fits) / (volume + fits);
            volume += fits;
            if fits <= 0.0 {
                strength = poured + (strength - poured) * (-litres / capacity).exp();
            }
        }
        strength
    }
}
