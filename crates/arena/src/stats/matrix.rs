//! Linear algebra that stays quick for a thousand entrants.

use nalgebra::{DMatrix, DVector};

/// Up to this matrix size, a plain Cholesky inverse is faster than block inversion.
const BLOCK: usize = 48;

/// Adds `weight` times `v vᵀ`, where the vector `v` is 1 at `a`, -1 at `b` and 0 elsewhere.
#[inline]
pub fn add_contrast(matrix: &mut DMatrix<f64>, a: usize, b: usize, weight: f64) {
    matrix[(a, a)] += weight;
    matrix[(b, b)] += weight;
    matrix[(a, b)] -= weight;
    matrix[(b, a)] -= weight;
}

/// Inverts a positive definite matrix, or returns `None` for any other. It recurses on halves through the Schur
/// complement, so that nearly all the work is in matrix products, which are twenty times as fast as the rest.
pub fn inverse(matrix: DMatrix<f64>) -> Option<DMatrix<f64>> {
    let size = matrix.nrows();
    if size <= BLOCK {
        return Some(matrix.cholesky()?.inverse());
    }
    let half = size / 2;
    let first = inverse(matrix.view_range(..half, ..half).into_owned())?;
    let solved = &first * matrix.view_range(..half, half..);
    let second = inverse(matrix.view_range(half.., half..) - matrix.view_range(half.., ..half) * &solved)?;
    let corner = -&solved * &second;
    let mut whole = matrix;
    whole.view_range_mut(..half, ..half).copy_from(&(first - &corner * solved.transpose()));
    whole.view_range_mut(..half, half..).copy_from(&corner);
    whole.view_range_mut(half.., ..half).copy_from(&corner.transpose());
    whole.view_range_mut(half.., half..).copy_from(&second);
    Some(whole)
}

/// Approximately solves `matrix * x = target` by conjugate gradients. `matrix` must be positive definite.
pub fn solve_roughly(matrix: &DMatrix<f64>, target: DVector<f64>) -> DVector<f64> {
    let diagonal = matrix.diagonal();
    let close_enough = 1e-3 * target.norm();
    let mut solution = DVector::zeros(target.len());
    let mut residual = target;
    let mut direction = residual.component_div(&diagonal);
    let mut size = residual.dot(&direction);
    for _ in 0..4 * solution.len() {
        if residual.norm() <= close_enough {
            break;
        }
        let image = matrix * &direction;
        let step = size / direction.dot(&image);
        solution += step * &direction;
        residual -= step * image;
        let scaled = residual.component_div(&diagonal);
        let next_size = residual.dot(&scaled);
        direction = scaled + next_size / size * direction;
        size = next_size;
    }
    solution
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matrix_of_several_blocks_is_inverted_and_solved() {
        let size = 3 * BLOCK + 5;
        let root = DMatrix::from_fn(size, size, |row, column| ((row * 7 + column * column) % 11) as f64 - 5.0);
        let matrix = &root * root.transpose() + DMatrix::identity(size, size);
        let product = &matrix * inverse(matrix.clone()).unwrap();
        assert!((product - DMatrix::identity(size, size)).amax() < 1e-6);
        let target = DVector::from_fn(size, |row, _| row as f64);
        assert!((&matrix * solve_roughly(&matrix, target.clone()) - &target).norm() <= 1e-3 * target.norm());
        assert!(inverse(-matrix).is_none());
    }
}
