use std::io::Cursor;

use fearless_simd::Level;
use plotwright_core::Rng;
use plotwright_testing::levels;

use super::*;
use crate::{Floats, Form, Model, Precision, Shape};

const ACTIONS: [u32; 3] = [4, 0, 2];

fn shape(hidden: &[usize], is_bounded: bool) -> PolicyShape {
    let input = |name: &str, columns, code| PolicyInput { name: name.into(), columns, code };
    let inputs = vec![
        input("a", 3, Code::Levels { lowest: -1, highest: 2 }),
        input("b", 1, Code::None),
        input("c", 2, Code::Binary { digits: 3 }),
    ];
    PolicyShape { inputs, reads_view: false, hidden: hidden.into(), seats: 3, actions: 5, values: 3, is_bounded }
}

fn random_numbers(shape: &PolicyShape) -> Vec<f32> {
    let mut rng = Rng::seeded(1);
    let mut numbers = Vec::from_iter((0..shape.numbers()).map(|_| 0.6 * (rng.unit() as f32 - 0.5)));
    numbers[shape.numbers() - shape.columns() - 1] = 2.0;
    numbers
}

/// Numbers that go past both ends of every code, with some fractions and many zeros.
fn random_inputs(rng: &mut Rng) -> [f32; 6] {
    std::array::from_fn(|_| [0.0, 0.0, -3.0, -1.0, 1.0, 2.0, 2.5, 5.0, 11.0][rng.below(9) as usize])
}

fn features(x: &[f32]) -> Vec<Feature> {
    (0..).zip(x.iter().copied()).filter(|&(_, number)| number != 0.0).collect()
}

/// A direct implementation of the formula in the manual. It gives the values before `tanh` or the scale, and the
/// logits.
fn plain(shape: &PolicyShape, numbers: &[f64], seat: usize, x: &[f32]) -> (Vec<f64>, Vec<f64>) {
    let tensors = shape.tensors();
    let tensor = |name: &str| &numbers[tensors.iter().find(|tensor| tensor.name == name).unwrap().span()];
    let layer = |index: usize, below: &[f64]| {
        let (weights, biases) = (tensor(&format!("layer{index}.weight")), tensor(&format!("layer{index}.bias")));
        let sum = |unit: usize| (0..below.len()).map(|at| below[at] * weights[at * biases.len() + unit]).sum::<f64>();
        Vec::from_iter((0..biases.len()).map(|unit| biases[unit] + sum(unit)))
    };
    let mut units =
        layer(0, &Vec::from_iter(x.iter().zip(tensor("input.scale")).map(|(&x, scale)| f64::from(x) * scale)));
    let mut add_row = |name: &str, row: usize| {
        units.iter_mut().zip(&tensor(name)[row * shape.hidden[0]..]).for_each(|(unit, weight)| *unit += weight);
    };
    add_row("seat.bias", seat);
    for at in (0..3).filter(|&at| x[at] != 0.0) {
        add_row("a.levels", (seat * 3 + at) * 4 + (x[at].trunc().clamp(-1.0, 2.0) + 1.0) as usize);
    }
    for (at, digit) in (0..2).flat_map(|at| (0..3).map(move |digit| (at, digit))) {
        if x[4 + at].clamp(0.0, 7.0) as usize >> digit & 1 == 1 {
            add_row("c.binary", (seat * 2 + at) * 3 + digit);
        }
    }
    let relu = |units: &[f64]| Vec::from_iter(units.iter().map(|unit| unit.max(0.0)));
    let last = relu(&(1..shape.hidden.len()).fold(units, |units, index| layer(index, &relu(&units))));
    let head = |name: &str, row: usize| {
        let weights = &tensor(&format!("{name}.weight"))[row * last.len()..];
        tensor(&format!("{name}.bias"))[row] + last.iter().zip(weights).map(|(unit, weight)| unit * weight).sum::<f64>()
    };
    ((0..3).map(|row| head("output", row)).collect(), ACTIONS.map(|action| head("policy", action as usize)).into())
}

#[test]
fn a_policy_network_follows_the_manual_with_the_same_bits_on_every_kernel() {
    for (hidden, is_bounded) in [(&[5][..], true), (&[130, 70], false), (&[64, 3, 9], true)] {
        let shape = shape(hidden, is_bounded);
        let numbers = random_numbers(&shape);
        let exact = Vec::from_iter(numbers.iter().copied().map(f64::from));
        let mut rng = Rng::seeded(2);
        for seat in (0..3).cycle().take(30) {
            let x = random_inputs(&mut rng);
            let outputs_on = |level| {
                let mut pass = Pass::default();
                PolicyNetwork::new(&shape, &numbers, level).unwrap().evaluate(seat, &features(&x), &ACTIONS, &mut pass);
                [pass.values, pass.logits].concat()
            };
            let outputs = outputs_on(Level::fallback());
            assert!(levels().into_iter().all(|level| outputs_on(level) == outputs));
            let (values, logits) = plain(&shape, &exact, seat, &x);
            let values = values.into_iter().map(|raw| if is_bounded { raw.tanh() } else { 2.0 * raw });
            assert!(values.chain(logits).zip(&outputs).all(|(wanted, found)| (wanted - found).abs() < 1e-4));
        }
    }
}

#[test]
fn the_gradient_agrees_with_finite_differences() {
    for (hidden, is_bounded) in [(&[6][..], false), (&[66, 5], true), (&[7, 66, 4], false)] {
        let shape = shape(hidden, is_bounded);
        let numbers = random_numbers(&shape);
        let x = [2.0, 0.0, -1.0, 0.75, 5.0, 2.0];
        let (policy, values) = (vec![0.7, 0.0, 0.3], vec![0.5, -1.0, 0.25]);
        let example = Example { seat: 1, features: features(&x), actions: ACTIONS.into(), policy, values };
        let loss = |numbers: &[f64]| {
            let (values, logits) = plain(&shape, numbers, 1, &x);
            let of_value = |(raw, &target): (f64, &f32)| match f64::from(target) {
                target if is_bounded => raw.cosh().ln() - target * raw,
                target => (raw - target / 2.0).powi(2) / 2.0,
            };
            let total = logits.iter().map(|logit| logit.exp()).sum::<f64>().ln();
            let of_policy = logits.iter().zip(&example.policy).map(|(logit, &odds)| f64::from(odds) * (total - logit));
            values.into_iter().zip(&example.values).map(of_value).chain(of_policy).sum::<f64>()
        };

        let mut network = PolicyNetwork::new(&shape, &numbers, Level::new()).unwrap();
        let mut gradients = vec![0.0; network.trained_numbers().len()];
        network.add_gradient(&example, &mut Pass::default(), &mut gradients);
        network.trained_numbers().copy_from_slice(&gradients);
        let found = network.exported().unwrap();

        let mut exact = Vec::from_iter(numbers.iter().copied().map(f64::from));
        for tensor in shape.tensors().iter().filter(|tensor| !tensor.name.ends_with(".scale")) {
            assert!(found[tensor.span()].iter().any(|&gradient| gradient != 0.0), "{}", tensor.name);
            for at in tensor.span() {
                let mut loss_moved_by = |step: f64| {
                    exact[at] = f64::from(numbers[at]) + step;
                    loss(&exact)
                };
                let slope = (loss_moved_by(1e-7) - loss_moved_by(-1e-7)) / 2e-7;
                exact[at] = numbers[at].into();
                assert!((f64::from(found[at]) + slope).abs() < 1e-4, "{} {at}: {} {slope}", tensor.name, found[at]);
            }
        }
    }
}

#[test]
fn the_file_gives_the_codes_that_a_script_does_not_declare() {
    let of = |policy| Shape { game: "mine".into(), form: Form::Policy(policy) };
    let trained = shape(&[2], true);
    let mut numbers = Floats::zeros(trained.numbers()).unwrap();
    numbers.copy_from_slice(&random_numbers(&trained));
    let model = Model::new(of(trained.clone()), numbers, Precision::Floats, None).unwrap();
    let bytes = crate::file_bytes(&model).unwrap();
    let mut declared = trained;
    declared.inputs.iter_mut().for_each(|input| input.code = Code::None);
    let read = |bytes: &[u8]| crate::read(Cursor::new(bytes), &of(declared.clone()), "m");
    let again = read(&bytes).unwrap();
    assert_eq!((&again.shape, &again.fingerprint), (&model.shape, &model.fingerprint));

    let mut backwards = bytes.clone();
    let at = bytes.windows(6).position(|text| text == b"[-1,2]").unwrap();
    backwards[at..at + 6].copy_from_slice(b"[2,-1]");
    assert!(read(&backwards).unwrap_err().message().contains("the `levels` of `a` must be the lowest and the highest"));
}
