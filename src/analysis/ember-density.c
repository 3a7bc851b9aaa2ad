#include "ember-density.h"

#define BIN_LIMIT (1 << 19)
/* A quarter of the sampler's period. */
#define FINEST_BIN (250 * EMBER_MICROSECOND)

struct _EmberDensity
{
  gint64 bin_width;
  gint64 n_bins;
  double *amounts; /* once sealed: the sum of all bins before each */
};

EmberDensity *
ember_density_new (gint64 duration)
{
  EmberDensity *self = g_new0 (EmberDensity, 1);

  self->bin_width = MAX (FINEST_BIN, duration / BIN_LIMIT);
  self->n_bins = duration / self->bin_width + 1;
  self->amounts = g_new0 (double, self->n_bins + 1);
  return self;
}

static gint64
clamp_time (const EmberDensity *self, gint64 time)
{
  return CLAMP (time, 0, self->n_bins * self->bin_width - 1);
}

void
ember_density_add (EmberDensity *self, gint64 start, gint64 end, double amount)
{
  EmberRange range = { clamp_time (self, start), MAX (clamp_time (self, end), clamp_time (self, start) + 1) };
  double rate = amount / (double) (range.to - range.from);

  for (gint64 bin = range.from / self->bin_width; bin * self->bin_width < range.to; bin++)
    self->amounts[bin + 1] +=
        rate * (double) ember_range_overlap (range, bin * self->bin_width, (bin + 1) * self->bin_width);
}

void
ember_density_seal (EmberDensity *self)
{
  for (gint64 bin = 1; bin <= self->n_bins; bin++)
    self->amounts[bin] += self->amounts[bin - 1];
}

static double
sum_before (const EmberDensity *self, gint64 time)
{
  const double *bin = &self->amounts[clamp_time (self, time) / self->bin_width];

  return bin[0] +
         (bin[1] - bin[0]) * (double) (clamp_time (self, time) % self->bin_width) / (double) self->bin_width;
}

double
ember_density_sum (const EmberDensity *self, EmberRange range)
{
  return sum_before (self, range.to) - sum_before (self, range.from);
}

void
ember_density_free (EmberDensity *self)
{
  g_free (self->amounts);
  g_free (self);
}
