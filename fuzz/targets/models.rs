//! Model files, read for the shapes of those that NumPy wrote in `tests/stored`.
#![no_main]

use std::io::Cursor;

use plotwright_model::{
    Code, Form, InputShape, NetworkShape, PolicyInput, PolicyShape, Shape, TableShape, file_bytes, read,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = |name: &str, columns| InputShape { name: name.to_owned(), columns, has_neighbours: columns > 1 };
    let network = NetworkShape { inputs: vec![input("holes", 1), input("heights", 10)], hidden: vec![3, 2] };
    let tables = TableShape { side: 4, tuples: vec![vec![0, 1, 6], vec![5, 4]], ranks: 6, stages: vec![8] };
    let inputs = vec![PolicyInput { name: "cells".to_owned(), columns: 42, code: Code::None }];
    let policy = PolicyShape {
        inputs,
        reads_view: false,
        hidden: vec![3, 2],
        seats: 2,
        actions: 8,
        values: 1,
        is_bounded: true,
    };
    for (game, form) in
        [("tetris", Form::Network(network)), ("2048", Form::Tables(tables)), ("connect4", Form::Policy(policy))]
    {
        let shape = Shape { game: game.to_owned(), form };
        if let Ok(model) = read(Cursor::new(bytes), &shape, "model") {
            let again = read(Cursor::new(file_bytes(&model).unwrap()), &shape, "model").unwrap();
            assert_eq!(again.fingerprint, model.fingerprint);
        }
    }
});
