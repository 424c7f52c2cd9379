impl DyeVat for Solution {
    fn final_strength(capacity: f64, pours: &[(f64, f64)]) -> f64 {
        let (mut volume, mut strength) = (0.0, 0.0);
        for &(litres, poured) in pours {
            // One pour can both fill the vat and overflow it, so it is split at the brim.
            let fits = litres.min(capacity - volume);
            strength = (strength * volume + poured * fits) / (volume + fits);
            volume += fits;
            strength = poured + (strength - poured) * (-(litres - fits) / capacity).exp();
        }
        strength
    }
}
