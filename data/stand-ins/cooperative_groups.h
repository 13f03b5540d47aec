/* The groups that device libraries take as parameters. */
#pragma once
namespace cooperative_groups {
class thread_group;
class thread_block;
class grid_group;
class cluster_group;
class coalesced_group;
template <unsigned int Size, class Parent = void> class thread_block_tile {};
} // namespace cooperative_groups
