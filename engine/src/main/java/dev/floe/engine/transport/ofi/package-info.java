/** The transport through libfabric, for InfiniBand, RoCE, EFA and Slingshot. */
@NullMarked
package dev.floe.engine.transport.ofi;

import org.jspecify.annotations.NullMarked;
