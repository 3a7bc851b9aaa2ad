#include "ember-error.h"

G_DEFINE_QUARK (ember_error, ember_error)
