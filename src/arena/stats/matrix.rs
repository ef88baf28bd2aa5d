//! The little linear algebra that ratings and tuning need.

#[derive(Clone, Debug)]
pub struct Matrix(pub Vec<Vec<f64>>);

impl Matrix {
    pub fn filled(size: usize, value: f64) -> Self {
        Self(vec![vec![value; size]; size])
    }

    /// Adds `weight` times the outer product of the contrast between `a` and `b`.
    pub fn link(&mut self, a: usize, b: usize, weight: f64) {
        self.0[a][a] += weight;
        self.0[b][b] += weight;
        self.0[a][b] -= weight;
        self.0[b][a] -= weight;
    }

    /// The Cholesky factor of a positive definite matrix.
    pub fn factored(mut self) -> Factor {
        for row in 0..self.0.len() {
            for column in 0..=row {
                let rest = self.0[row][column] - dot(&self.0[row][..column], &self.0[column][..column]);
                self.0[row][column] =
                    if row == column { rest.max(1e-12).sqrt() } else { rest / self.0[column][column] };
            }
        }
        Factor(self.0)
    }

    /// `vector` transposed, times this matrix, times `vector`.
    pub fn quadratic_form(&self, vector: &[f64]) -> f64 {
        self.0.iter().zip(vector).map(|(row, value)| value * dot(row, vector)).sum()
    }
}

#[derive(Clone, Debug)]
pub struct Factor(Vec<Vec<f64>>);

impl Factor {
    /// The lower triangle times `values`.
    pub fn times(&self, values: &[f64]) -> Vec<f64> {
        self.0.iter().enumerate().map(|(index, row)| dot(&row[..=index], values)).collect()
    }

    /// The vector that the factored matrix maps to `values`.
    pub fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (index, row) in self.0.iter().enumerate() {
            values[index] = (values[index] - dot(&row[..index], &values[..index])) / row[index];
        }
        for (index, row) in self.0.iter().enumerate().rev() {
            let solved = values[index] / row[index];
            values[index] = solved;
            values[..index].iter_mut().zip(row).for_each(|(value, factor)| *value -= factor * solved);
        }
        values
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
