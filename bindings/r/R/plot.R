# Plotting a result.

plot.samedist_test <- function(x, which = c("null", "witness", "groups", "distance"), ...) {
  which <- if (missing(which)) usual_panels(x) else match.arg(which, several.ok = TRUE)
  shown <- intersect(which, panels_of(x))
  if (length(shown) == 0) refuse("x", "this result has no ", toString(panel_subjects[which]))
  if (length(shown) > 1) {
    before <- graphics::par(mfrow = rev(grDevices::n2mfrow(length(shown))))
    on.exit(graphics::par(before))
  }
  colours <- grDevices::palette.colors(palette = "Okabe-Ito")[c("blue", "vermillion")]
  if ("null" %in% shown) plot_null(x, colours[2], ...)
  if ("witness" %in% shown) plot_witness(x$rows, colours, ...)
  if ("groups" %in% shown) plot_groups(x, colours, ...)
  if ("distance" %in% shown) plot_distance(x, colours, ...)
  invisible(x)
}

panel_subjects <- c(
  null = "resampled null distribution", witness = "witness", groups = "groups",
  distance = "distance"
)

panels_of <- function(x) {
  has <- c(
    null = length(x$null_distribution) > 0, witness = !is.null(x$rows[["witness"]]),
    groups = NROW(x[["groups"]]) > 0, distance = !all(is.na(x$columns[["distance"]]))
  )
  names(has)[has]
}

# The distance where it was asked about, or where there is no witness to show instead.
usual_panels <- function(x) {
  shows_distance <- !is.null(x[["tolerance"]]) || !"witness" %in% panels_of(x)
  c("null", "witness", if (NROW(x[["groups"]]) > 2) "groups", if (shows_distance) "distance")
}

# The caller's graphical parameters take the place of ours.
draw <- function(ours, ...) do.call(plot, utils::modifyList(ours, list(...)))

plot_null <- function(x, colour, ...) {
  counts <- graphics::hist(x$null_distribution, breaks = 30, plot = FALSE)
  draw(list(
    x = counts, xlim = range(counts$breaks, x$statistic), ylim = c(0, 1.3 * max(counts$counts)),
    col = "grey75", border = "white", xlab = names(x$statistic), ylab = "resamples",
    main = sprintf("Null distribution (p = %s)", format(x$p.value, digits = 2))
  ), ...)
  graphics::abline(v = c(x$statistic, x$threshold), col = c(colour, "black"), lwd = 2:1, lty = 1:2)
  graphics::legend(
    "top", c("observed", "threshold"),
    col = c(colour, "black"), lwd = 2:1, lty = 1:2, bg = "white", box.col = NA
  )
}

plot_witness <- function(rows, colours, ...) {
  # Rows that were trained on would overstate the difference.
  rows <- rows[rows$tested, ]
  side <- sides_of(rows)
  span <- range(rows$witness)
  # A point's area is its weight.
  size <- if (is.null(rows[["weight"]])) 1 else sqrt(rows$weight / stats::ave(rows$weight, side))
  draw(list(
    x = rows$row, y = rows$witness, col = colours[side], pch = c(16, 2)[side], xlab = "row",
    ylab = "witness", ylim = span + c(0, 0.2 * diff(span)), main = "Witness at the tested rows",
    cex = size
  ), ...)
  if (!is.null(rows[["sample"]])) {
    graphics::legend("top", levels(rows$sample), col = colours, pch = c(16, 2), ncol = 2, bty = "n")
  }
}

# More bars than this could not all be named.
most_bars <- 12

# The longest of some named `lengths`, from the top down.
plot_bars <- function(lengths, colours, ours, ...) {
  shown <- rev(utils::head(order(lengths, decreasing = TRUE, na.last = NA), most_bars))
  at <- seq_along(shown)
  ours <- c(ours, list(
    x = lengths[shown], y = at, col = colours[shown], pch = 16, ylab = "", yaxt = "n",
    ylim = c(0.5, length(at) + 1.5)
  ))
  draw(ours, ...)
  graphics::segments(0, at, lengths[shown], at, col = colours[shown], lwd = 2)
  # Inside the panel, where a long name needs no margin.
  graphics::text(0, at, names(lengths)[shown], adj = c(0, -0.6), cex = 0.8)
}

plot_groups <- function(x, colours, ...) {
  evidence <- stats::setNames(-log10(x$groups$p.value), x$groups$name)
  plot_bars(evidence, colours[1 + (x$groups$p.value <= x$alpha)], list(
    xlim = c(0, max(evidence, -log10(x$alpha), na.rm = TRUE)), xlab = "-log10(adjusted p)",
    main = "Groups against the rest"
  ), ...)
  graphics::abline(v = -log10(x$alpha), lty = 2)
  graphics::legend("top", "alpha", lty = 2, bg = "white", box.col = NA)
}

plot_distance <- function(x, colours, ...) {
  distances <- stats::setNames(x$columns$distance, x$columns$column)
  stands_out <- (x$columns$p.value <= x$alpha) %in% TRUE
  plot_bars(distances, colours[1 + stands_out], list(
    xlim = range(0, x$distance, x$distance_interval, x$tolerance), xlab = "distance",
    main = "Distance by column"
  ), ...)
  graphics::abline(v = x$distance_interval, lty = 3)
  graphics::abline(v = x$tolerance, lty = 2)
  lines <- c(`interval of the largest` = 3, tolerance = if (!is.null(x$tolerance)) 2)
  graphics::legend("top", names(lines), lty = lines, bg = "white", box.col = NA, cex = 0.8)
}
