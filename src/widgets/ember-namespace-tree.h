#pragma once

#include "ember-pane.h"

/* The trace's namespaces with their shares. Unticking one adds a term to the filter. */
#define EMBER_TYPE_NAMESPACE_TREE (ember_namespace_tree_get_type ())
G_DECLARE_FINAL_TYPE (EmberNamespaceTree, ember_namespace_tree, EMBER, NAMESPACE_TREE, EmberPane)
