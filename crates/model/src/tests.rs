use std::io::Cursor;
use std::sync::Arc;

use fearless_simd::Level;
use plotwright_core::{Actor, GivenPosition, Moment, MoveBatch, ROOT, Rng, Stream};
use plotwright_testing::{levels, load_rules};

use super::*;

const COLUMNS: usize = 7;

fn rng(seed: u64) -> Rng {
    Rng::new(seed, Stream::TRAINING, 0)
}

fn network_shape(hidden: &[usize]) -> NetworkShape {
    let input = |name: &str, columns, has_neighbours| InputShape { name: name.into(), columns, has_neighbours };
    NetworkShape {
        inputs: vec![input("a", 1, false), input("b", 4, true), input("c", 2, false)],
        hidden: hidden.into(),
    }
}

const ANY_TILES: crate::LargeTiles = crate::LargeTiles { downgrade: None, last_stage: usize::MAX };

fn table_shape(side: usize, ranks: usize) -> TableShape {
    TableShape { side, tuples: vec![vec![0, 1, 2], vec![side + 1, 1], vec![2 * side]], ranks, stages: Vec::new() }
}

fn shape(form: Form) -> Shape {
    Shape { game: "2048".into(), form }
}

fn random_numbers(shape: &Shape, seed: u64) -> Vec<f32> {
    let mut rng = rng(seed);
    (0..shape.numbers()).map(|_| rng.unit() as f32 - 0.5).collect()
}

/// Random inputs, both integer and fractional, that go past both ends of every one-hot code's range.
fn random_boards(count: usize) -> Vec<[f64; COLUMNS]> {
    let mut rng = rng(2);
    let mut number = || if rng.below(4) == 0 { 50.0 * rng.unit() - 10.0 } else { rng.below(7) as f64 };
    (0..count).map(|_| std::array::from_fn(|_| number())).collect()
}

fn evaluate(network: &Network, boards: &[[f64; COLUMNS]], memory: &mut Activations) -> Vec<f64> {
    let stride = boards.len().next_multiple_of(16);
    let mut values = vec![f64::NAN; COLUMNS * stride];
    for (lane, board) in boards.iter().enumerate() {
        for (column, &value) in board.iter().enumerate() {
            values[column * stride + lane] = value;
        }
    }
    let mut out = vec![0.0; stride];
    network.evaluate(Inputs { values: &values, stride, lanes: boards.len() }, memory, &mut out);
    out[..boards.len()].to_vec()
}

/// A direct implementation of the formula in the manual.
fn plain_network(shape: &NetworkShape, numbers: &[f32], board: &[f64]) -> f64 {
    let tensors = shape.tensors();
    let tensor = |name: &str| -> Vec<f64> {
        numbers[tensors.iter().find(|tensor| tensor.name == name).unwrap().span()].iter().map(|&x| x.into()).collect()
    };
    let layer = |index: usize, inputs: &[f64]| -> Vec<f64> {
        let weights = tensor(&format!("layer{index}.weight"));
        let units = shape.hidden[index];
        let sum = |unit: usize| inputs.iter().enumerate().map(|(i, x)| x * weights[i * units + unit]).sum::<f64>();
        tensor(&format!("layer{index}.bias")).iter().enumerate().map(|(unit, bias)| bias + sum(unit)).collect()
    };
    let scaled: Vec<f64> =
        (0..COLUMNS).map(|i| (board[i] - tensor("input.shift")[i]) * tensor("input.scale")[i]).collect();
    let mut first = layer(0, &scaled);
    let mut add_row = |name: String, row: i64| {
        for (sum, weight) in first.iter_mut().zip(&tensor(&name)[row as usize * shape.hidden[0]..]) {
            *sum += weight;
        }
    };
    let mut rest = board;
    for InputShape { name, columns, has_neighbours } in &shape.inputs {
        let x: Vec<i64> = rest.split_off(..*columns).unwrap().iter().map(|&x| x as i64).collect();
        let step = |i: usize, most: i64| (x[i + 1] - x[i]).clamp(-most, most) + most;
        for (i, &level) in x.iter().enumerate() {
            add_row(format!("{name}.levels"), 32 * i as i64 + level.clamp(0, 31));
            if *has_neighbours && i + 1 < *columns {
                add_row(format!("{name}.steps"), 17 * i as i64 + step(i, 8));
            }
            if *has_neighbours && i + 2 < *columns {
                add_row(format!("{name}.shapes"), 81 * i as i64 + 9 * step(i, 4) + step(i + 1, 4));
            }
        }
    }
    let relu = |sums: &[f64]| sums.iter().map(|sum| sum.max(0.0)).collect::<Vec<_>>();
    let last = (1..shape.hidden.len()).fold(relu(&first), |outputs, index| relu(&layer(index, &outputs)));
    let dot = |values: &[f64], name: &str| values.iter().zip(tensor(name)).map(|(a, b)| a * b).sum::<f64>();
    (dot(&last, "output.weight") + dot(&first, "output.skip") + tensor("output.bias")[0]) * tensor("output.scale")[0]
}

#[test]
fn a_network_follows_the_manual_with_the_same_bits_on_every_kernel_and_in_every_lane() {
    for hidden in [&[32, 16][..], &[5], &[20, 33, 3]] {
        let form = network_shape(hidden);
        let numbers = random_numbers(&shape(Form::Network(form.clone())), 1);
        let boards = random_boards(37);
        let mut memory = Activations::default();
        let plain = Network::new(&form, &numbers, Level::fallback()).unwrap();
        let alone: Vec<f64> = boards.iter().map(|&board| evaluate(&plain, &[board], &mut memory)[0]).collect();
        for (board, value) in boards.iter().zip(&alone) {
            assert!((plain_network(&form, &numbers, board) - value).abs() < 1e-4 * (1.0 + value.abs()), "{hidden:?}");
        }
        for level in levels() {
            let together = evaluate(&Network::new(&form, &numbers, level).unwrap(), &boards, &mut memory);
            assert!(together.iter().zip(&alone).all(|(a, b)| a.to_bits() == b.to_bits()), "{hidden:?} {level:?}");
        }
    }
}

#[test]
fn gradients_agree_with_finite_differences() {
    for hidden in [&[6][..], &[18, 5], &[4, 17, 3]] {
        let form = network_shape(hidden);
        let numbers = random_numbers(&shape(Form::Network(form.clone())), 3);
        let tensors = form.tensors();
        let scale = tensors.iter().find(|tensor| tensor.name == "output.scale").unwrap().start;
        let board = random_boards(1)[0];
        let mut network = Network::new(&form, &numbers, Level::new()).unwrap();
        let mut memory = Activations::default();
        evaluate(&network, &[board], &mut memory);
        let mut gradient = vec![0.0; network.numbers_mut().len()];
        network.add_gradient(&mut memory, 1.0, &mut gradient);
        network.numbers_mut().iter_mut().zip(gradient).for_each(|(number, slope)| *number += slope);
        let moved = network.exported().unwrap();

        let mut slopes = 0;
        for index in 0..scale {
            let value_at = |change: f32| {
                let mut numbers = numbers.clone();
                numbers[index] += change;
                (f64::from(numbers[index]), plain_network(&form, &numbers, &board) / f64::from(numbers[scale]))
            };
            let below = value_at(-1e-5);
            let above = value_at(1e-5);
            let slope = (above.1 - below.1) / (above.0 - below.0);
            let gradient = f64::from(moved[index] - numbers[index]);
            assert!((gradient - slope).abs() < 1e-4 * (1.0 + slope.abs()), "{hidden:?}, {index}: {gradient} {slope}");
            slopes += usize::from(slope.abs() > 1e-3);
        }
        assert!(slopes > 50 && moved[scale..] == numbers[scale..]);
    }
}

#[test]
fn doubling_the_scale_changes_no_value() {
    let mut network = Network::untrained(&network_shape(&[8, 4]), &mut rng(1)).unwrap();
    let before = evaluate(&network, &random_boards(5), &mut Activations::default());
    let scale = network.scale();
    network.double_scale();
    assert_eq!(
        (network.scale(), evaluate(&network, &random_boards(5), &mut Activations::default())),
        (2.0 * scale, before)
    );
}

/// A batch of every reply to every new tile, from a position well into a game of 2048.
fn tile_batch(side: usize) -> Arc<dyn MoveBatch> {
    let rules = load_rules("standard").unwrap().with("size", &side.to_string()).unwrap();
    let mut position = rules.set.set_up(&GivenPosition { seed: Some(1), ..Default::default() }).unwrap();
    let mut luck = rng(1);
    while position.moves_made(0) < 2 * (side * side) as u64 || position.actor() != Actor::Chance {
        match position.actor() {
            Actor::Chance => position.sample(&mut luck),
            _ => position.play(position.moves()[0]),
        }
        .unwrap()
    }
    position.tree(0, None).unwrap().expand_chances(ROOT, &mut Vec::new()).unwrap().share()
}

#[test]
fn tables_add_each_tuple_in_eight_symmetries_with_the_same_bits_on_every_kernel() {
    for (side, ranks) in [(4, 16), (4, 3), (3, 11), (5, 17)] {
        let form = table_shape(side, ranks);
        let numbers = random_numbers(&shape(Form::Tables(form.clone())), 1);
        let batch = tile_batch(side);
        let values_on = |level: Level| {
            let mut places = Places::default();
            let mut values = vec![0.0; batch.stride()];
            TupleIndexer::new(&form, EntryOrder::Plain, level).locate(&*batch, Moment::After, ANY_TILES, &mut places);
            places.add_up(|place| numbers[place], &mut values);
            values[..batch.moves().len()].to_vec()
        };
        let values = values_on(Level::fallback());
        assert!(values.len() > 4 && levels().into_iter().all(|level| values_on(level) == values));

        let rank = load_rules("standard").unwrap().properties().square.unwrap().byte_primitive;
        for (lane, value) in values.iter().enumerate() {
            let cell = |at: usize| batch.cell(rank, Moment::After, lane, (at / side) as i64, (at % side) as i64);
            let mut board: Vec<usize> =
                (0..side * side).map(|at| (cell(at).unwrap() as usize).min(ranks - 1)).collect();
            let mut total = 0.0;
            for turn in 0..8 {
                for (tuple, tensor) in form.tuples.iter().zip(form.tensors()) {
                    total +=
                        f64::from(numbers[tensor.start + tuple.iter().fold(0, |at, &cell| at * ranks + board[cell])]);
                }
                board = (0..side * side).map(|at| board[(side - 1 - at % side) * side + at / side]).collect();
                if turn == 3 {
                    board = (0..side * side).map(|at| board[at % side * side + at / side]).collect();
                }
            }
            assert!((total - value).abs() < 1e-5, "{side} {ranks}: {total} {value}");
        }
    }
}

#[test]
fn the_order_for_training_finds_the_same_entries() {
    let form = TableShape {
        side: 4,
        tuples: vec![vec![0, 1, 2, 3, 4], vec![5], vec![1, 6, 11, 2]],
        ranks: 16,
        stages: Vec::new(),
    };
    let mut plain_places = vec![usize::MAX; form.entries()];
    EntryOrder::for_training(&form).for_each_entry(&form, |plain, own| plain_places[own] = plain);
    assert!(!plain_places.contains(&usize::MAX) && !plain_places.is_sorted());
    let batch = tile_batch(4);
    let places_in = |order| {
        let mut places = Places::default();
        TupleIndexer::new(&form, order, Level::new()).locate(&*batch, Moment::After, ANY_TILES, &mut places);
        Vec::from_iter((0..batch.moves().len()).flat_map(|lane| places.of_lane(lane)).map(|place| place as usize))
    };
    let interleaved = places_in(EntryOrder::for_training(&form));
    assert_eq!(Vec::from_iter(interleaved.into_iter().map(|own| plain_places[own])), places_in(EntryOrder::Plain));
}

fn written(shape: &Shape, is_rounded: bool) -> (Model, Vec<u8>) {
    let mut numbers = Floats::zeros(shape.numbers()).unwrap();
    numbers.copy_from_slice(&random_numbers(shape, 1));
    let precision = if is_rounded { Precision::quantize(&mut numbers) } else { Precision::Floats };
    let model = Model::new(shape.clone(), numbers, precision, None).unwrap();
    let folder = tempfile::tempdir().unwrap();
    write_file(&model, &folder.path().join("m")).unwrap();
    (model, std::fs::read(folder.path().join("m")).unwrap())
}

#[test]
fn a_model_reads_back_to_the_bit_and_any_damage_is_refused() {
    let tables = shape(Form::Tables(table_shape(4, 4)));
    for (shape, is_rounded) in [(&tables, false), (&tables, true), (&shape(Form::Network(network_shape(&[1]))), false)]
    {
        let (model, bytes) = written(shape, is_rounded);
        let read = |bytes: &[u8]| file::read(Cursor::new(bytes), shape, "m");
        assert_eq!(*read(&bytes).unwrap().numbers, *model.numbers);
        assert!(model.numbers.iter().zip(random_numbers(shape, 1)).all(|(kept, given)| (kept - given).abs() < 1e-5));
        for at in 0..bytes.len() {
            assert!(read(&bytes[..at]).is_err());
            let mut damaged = bytes.clone();
            damaged[at] ^= 4;
            assert!(!read(&damaged).is_ok_and(|damaged| damaged.fingerprint != model.fingerprint), "{at}");
        }
    }
}

#[test]
fn one_file_and_its_copies_share_their_memory() {
    let shape = shape(Form::Tables(table_shape(4, 5)));
    let folder = tempfile::tempdir().unwrap();
    let load = |name: &str, is_rounded: bool| {
        std::fs::write(folder.path().join(name), written(&shape, is_rounded).1).unwrap();
        ModelSource::File(folder.path().join(name)).load(&shape).unwrap()
    };
    let first = load("a", false);
    assert!(Arc::ptr_eq(&first, &load("b", false)));
    assert_ne!(first.fingerprint, load("a", true).fingerprint);
}
