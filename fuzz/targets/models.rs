//! Model files, read for the shapes of the two that NumPy wrote in `tests/stored/v1_learned`.
#![no_main]

use std::io::Cursor;

use plotwright_model::{Form, InputShape, NetworkShape, Shape, TableShape, file_bytes, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = |name: &str, columns| InputShape { name: name.to_owned(), columns, has_neighbours: columns > 1 };
    let network = NetworkShape { inputs: vec![input("holes", 1), input("heights", 10)], hidden: vec![3, 2] };
    let tables = TableShape { side: 4, tuples: vec![vec![0, 1, 6], vec![5, 4]], ranks: 6, stages: vec![8] };
    for (game, form) in [("tetris", Form::Network(network)), ("2048", Form::Tables(tables))] {
        let shape = Shape { game: game.to_owned(), form };
        if let Ok(model) = read(Cursor::new(bytes), &shape, "model") {
            let again = read(Cursor::new(file_bytes(&model).unwrap()), &shape, "model").unwrap();
            assert_eq!(again.fingerprint, model.fingerprint);
        }
    }
});
