//! Proposes weights, in floats, for exact arithmetic to confirm.

/// The weights with the least squared error. A part that follows from the earlier ones gets none.
/// Each of `rows` is a row's number and its result; `value` takes a part and such a number.
pub fn best_weights(rows: &[(usize, f64)], parts: usize, value: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    let mut equations = vec![vec![0.0; parts + 1]; parts];
    for &(row, result) in rows {
        let cells: Vec<f64> = (0..parts).map(|part| value(part, row)).chain([result]).collect();
        for (equation, own) in equations.iter_mut().zip(&cells) {
            equation.iter_mut().zip(&cells).for_each(|(sum, other)| *sum += own * other);
        }
    }
    let sizes: Vec<f64> = (0..parts).map(|part| equations[part][part]).collect();
    for part in 0..parts {
        let pivot = equations[part][part];
        let solved: Vec<f64> =
            equations[part].iter().map(|term| if pivot > sizes[part] * 1e-10 { term / pivot } else { 0.0 }).collect();
        for equation in &mut equations {
            let factor = equation[part];
            equation.iter_mut().zip(&solved).for_each(|(term, solved)| *term -= factor * solved);
        }
        equations[part] = solved;
    }
    equations.iter().map(|equation| equation[parts]).collect()
}
