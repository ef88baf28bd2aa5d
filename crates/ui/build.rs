fn main() {
    // Cargo cannot see which files `include_dir!` reads, so it would miss a script that is added.
    println!("cargo::rerun-if-changed=src/web");
}
