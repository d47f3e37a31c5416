// Certified contact of cloth with cloth. kernels/collision/self finds its rows.
#pragma once

#include "kernels/terms/contact/records.h"
#include "kernels/terms/self_contact/records.h"

namespace sateen {

// A row's first vertex owns it, and the others complete its key.
struct SelfContactRow {
  ContactState state;
  int others[3];
  int world;
  SATEEN_FIELDS(state, others)
};

template <class Store>
struct SelfContactArrays {
  SATEEN_ONLY_IF(own.cluster_count > 0)
  SATEEN_COUNT(cluster_count, clusters);
  SATEEN_COUNT(node_count, nodes);
  SATEEN_VALUE(int, most_clusters);  // under one node, so that more worlds take no more tiers
  SATEEN_MATERIAL(Cluster, clusters, kCluster);
  SATEEN_MODEL(ClusterNode, nodes);
  SATEEN_CACHE(ClusterState, states, kCluster);
  SATEEN_SCRATCH(Bounds, node_bounds, own.node_count);
  SATEEN_CLUSTER_LIST(ClusterPair, cluster_pairs);
  SATEEN_CLUSTER_LIST(ClusterPair, next_cluster_pairs);
  SATEEN_SCRATCH(ClusterPairBits, bits, own.pairs.capacity / kPairsPerSlot);
  SATEEN_SCRATCH(int, spare_slots, own.pairs.capacity / kPairsPerSlot);  // those that were handed back, in any order
  SATEEN_COMMON_CACHE(int, spare_count, 1);
  SATEEN_COMMON_CACHE(int, slots_used, 1);  // ever

  SATEEN_MATERIAL(RestPoint, rest, kVertex);
  SATEEN_MODEL_BY(int, cloth, kVertex);
  SATEEN_SCRATCH(Displacement<float>, displacements, view.vertices.count);
  SATEEN_SCRATCH(Zone, zones, view.vertices.count);
  SATEEN_SCRATCH(float, surprises, view.vertices.count);  // m: by which the descent has changed that
  SATEEN_SCRATCH(float, demands, view.vertices.count);
  SATEEN_SCRATCH(int, stirred, view.vertices.count);  // it has an impact, or a new goal
  SATEEN_CACHE(int, tangled, kVertex);                // it is in a pair that cannot be kept apart

  SATEEN_CLUSTER_LIST(Int4, pairs);
  SATEEN_SCRATCH(int, pair_faces, own.pairs.capacity);  // -1 for two edges
  // m: by how much each pair, as predicted, would end clear of being an impact. Void once the list is made anew.
  SATEEN_SCRATCH(float, leeways, own.pairs.capacity);
  SATEEN_SCRATCH(int, has_leeways, 1);
  SATEEN_SCRATCH(Touch, touches, own.pairs.capacity);
  SATEEN_SCRATCH(int, owners, own.pairs.capacity);    // its first vertex if it gets a row, or -1
  SATEEN_SCRATCH(Int4, impacts, own.pairs.capacity);  // its vertices if it is one, or -1
  SATEEN_SCRATCH_GROUPS(touches_by_owner, view.vertices.count, own.pairs.capacity);
  SATEEN_SCRATCH_GROUPS(impacts_by_vertex, view.vertices.count, 4 * own.pairs.capacity);

  // Each vertex owns a run of contacts.
  SATEEN_ROLLBACK(int, first_contact, view.vertices.count + 1);
  SATEEN_ROLLBACK(SelfContactRow, contacts, view.rows[kSelfContactRows].capacity);
  SATEEN_SCRATCH(int, last_first_contact, view.vertices.count + 1);
  SATEEN_SCRATCH(SelfContactRow, last_contacts, view.rows[kSelfContactRows].capacity);
};
using SelfContactView = SelfContactArrays<OnDevice>;

#define SATEEN_KERNELS_OF_SelfContact(WIDE, NARROW)           \
  WIDE(evaluate_self_contacts, kRows, rows(kSelfContactRows)) \
  WIDE(update_self_contact_duals, kDuals, rows(kSelfContactRows))

}  // namespace sateen
