//! Writes the C header. From the project's root: `tools/header.sh`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let output = std::env::args().nth(1).ok_or("give the file to write")?;
    let config = cbindgen::Config::from_file("cbindgen.toml")?;
    // Only this module, so that the crate's other public constants stay out of the header.
    let builder = cbindgen::Builder::new().with_config(config).with_src("src/ffi/mod.rs");
    builder.generate()?.write_to_file(output);
    Ok(())
}
