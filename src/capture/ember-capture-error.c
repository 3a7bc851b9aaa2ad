#include "ember-capture-error.h"

G_DEFINE_QUARK (ember_capture_error, ember_capture_error)
