#include "menu/branches.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace locus::trigger {

Branches::Branches(Schema const* schema, std::string file_name, UsedBranches& used)
    : schema_(schema), file_name_(std::move(file_name)), used_(used) {
  if (is_open()) return;
  for (Branch const& branch : *schema) stored_.emplace(branch.name, &branch);
  named_ = stored_;
}

bool Branches::add_alias(std::string const& alias, std::string branch) {
  std::replace(branch.begin(), branch.end(), '.', '_');
  auto const found = stored_.find(branch);
  if (found != stored_.end()) named_[alias] = found->second;
  return found != stored_.end() || is_open();
}

Branch const* Branches::find(std::string const& name) const {
  auto const found = named_.find(name);
  return found != named_.end() ? found->second : nullptr;
}

std::vector<std::pair<std::string, Branch const*>> Branches::members(std::string const& prefix) const {
  return {named_.lower_bound(prefix + '_'), named_.lower_bound(prefix + static_cast<char>('_' + 1))};
}

bool Branches::has_integer(std::string const& name) const {
  Branch const* branch = find(name);
  return branch != nullptr && !branch->is_list && holds_integers(*branch);
}

bool Branches::has_prefix(std::string const& prefix) const {
  return !members(prefix).empty() || is_shapeless(prefix);
}

bool Branches::is_shapeless(std::string const& prefix) const {
  Branch const* branch = find(prefix);
  return branch != nullptr && branch->is_untyped;
}

Branch const* Branches::list_of(std::string const& prefix) const {
  if (is_shapeless(prefix)) return find(prefix);
  Branch const* first = nullptr;
  for (auto const& [name, branch] : members(prefix))
    if (branch->is_list && branch->unusable.empty() && (first == nullptr || branch < first)) first = branch;
  return first;
}

std::vector<std::string> Branches::names() const {
  std::vector<std::string> names;
  std::set<std::string> prefixes;
  for (auto const& [name, branch] : named_) {
    names.push_back(name);
    prefixes.insert(name.substr(0, name.find('_')));
  }
  names.insert(names.begin(), prefixes.begin(), prefixes.end());
  return names;
}

std::vector<std::string> Branches::fields(std::string const& prefix) const {
  std::vector<std::string> fields;
  for (auto const& [name, branch] : members(prefix)) fields.push_back(name.substr(prefix.size() + 1));
  return fields;
}

int Branches::use_collection(std::string const& prefix) {
  return use_collection(prefix, is_open() ? prefix : list_of(prefix)->name);
}

int Branches::use_collection(std::string const& prefix, std::string const& lengths) {
  auto const [entry, is_new] = used_.collections.emplace(std::pair(prefix, lengths), used_.prefixes.size());
  if (!is_new) return entry->second;
  used_.request.collections.push_back(lengths);
  used_.prefixes.push_back(prefix);
  return entry->second;
}

int Branches::use_column(Branch const& branch, int collection) {
  ColumnRequest& request = used_.request;
  auto const [entry, is_new] =
      used_.columns.emplace(std::pair(branch.name, collection), request.columns.size());
  if (!is_new) return entry->second;
  auto const in_collection = [&](auto const& column) { return column.collection == collection; };
  // A field that is read anyway gives the lengths for free.
  if (collection >= 0 && std::none_of(request.columns.begin(), request.columns.end(), in_collection))
    request.collections[collection] = branch.name;
  request.columns.push_back({branch.name, collection});
  return entry->second;
}

}  // namespace locus::trigger
