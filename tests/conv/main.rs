//! The convolutional classifier, through the public API.

#[cfg(feature = "conv")]
mod images;

#[cfg(not(feature = "conv"))]
#[test]
fn an_image_shape_names_the_missing_feature() {
    use samedist::{Image, Network, Options, Sample, two_sample};
    let x = Sample::row_major(&[0.0; 4 * 256], 256).unwrap();
    let image = Some(Image { height: 16, width: 16, channels: 1 });
    let options =
        Options { network: Network { image, ..Network::default() }, ..Options::default() };
    let error = two_sample::logit(x, x, &options).unwrap_err();
    assert!(error.to_string().ends_with("build with the feature `conv`"), "{error}");
}
