#pragma once

#include "reference_data.hpp"
#include "trigger/io/event_rows.hpp"
#include "trigger/lhcb/mdf_samples.hpp"

#include <locus/trigger/error.hpp>
#include <locus/trigger/run.hpp>

#include <nlohmann/json.hpp>

#include <random>

namespace locus::test {

using Row = Rows::value_type;

class MdfReading : public FileTest {};

TEST_F(MdfReading, RealFilesHoldWhatTheReferenceFound) {
  LOCUS_SKIP_WITHOUT_REFERENCE_DATA();
  auto const expected = nlohmann::json::parse(load(reference_file("lhcb/mdf_expected.json")))["records"];
  ASSERT_EQ(expected.size(), 20U);
  auto const hex = [](nlohmann::json const& text) {
    return std::stoul(text.get<std::string>(), nullptr, 16);
  };
  Table table;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    auto const& wanted = expected[i];
    std::size_t const entry = i % 10;
    if (entry == 0) table = read_table(reference_file("lhcb/data/" + wanted["file"].get<std::string>()));
    ASSERT_EQ(table["Record_size"].size(), 10U);
    auto const number = [&](char const* branch) {
      return static_cast<std::uint64_t>(table.at(branch)[entry].at(0));
    };
    for (std::string const key : {"offset", "size", "body_size"})
      EXPECT_EQ(number(("Record_" + key).c_str()), wanted[key].get<std::uint64_t>()) << key << i;
    EXPECT_EQ(number("Record_checksum"), hex(wanted["checksum"]));
    EXPECT_EQ(number("Record_compression"), wanted["compression"].get<std::uint64_t>());
    EXPECT_EQ(number("Record_run"), wanted["run_number"].get<std::uint64_t>());
    EXPECT_EQ(number("ODIN_version"), wanted["odin_version"].get<std::uint64_t>());
    Row words;
    for (auto const& word : wanted["odin_words"]) words.push_back(hex(word));
    EXPECT_EQ(table["ODIN_words"][entry], words);
    std::map<std::string, int> banks;
    for (long double const type : table["Bank_type"][entry]) ++banks[std::to_string(static_cast<int>(type))];
    EXPECT_EQ(banks, (wanted["banks_per_type"].get<std::map<std::string, int>>()));
  }
}

TEST_F(MdfReading, GivesBanksReportsAndRoutingBits) {
  std::string const first = bank(15, 16, 0, "the header again") + bank(63, 2, 513, "abcde") + odin_bank(9) +
                            bank(17, 3, 0x100, bytes_of({70, 80, 1, 0x00010100, 0x000302AB})) +
                            bank(17, 2, 0x4000, bytes_of({90, 2, 0x00070111})) +
                            bank(53, 0, 0x100, bytes_of({0x80000002, 0, 0})) +
                            bank(53, 0, 0x200, bytes_of({2, 0, 1}));
  // The second frame begins within a bank, and the name says nothing.
  Table table = read_table(save(
      "events", record(zlib_frame(first.substr(0, 33)) + zlib_frame(first.substr(33)), 0x21) + record("")));
  Table const expected{{"Bank_type", {{63, 16, 17, 17, 53, 53}, {}}},
                       {"Bank_version", {{2, 7, 3, 2, 0, 0}, {}}},
                       {"Bank_source_id", {{513, 0, 0x100, 0x4000, 0x100, 0x200}, {}}},
                       {"Bank_size", {{5, 40, 20, 12, 12, 12}, {}}},
                       {"ODIN_words", {{77, 0, 0, 0, 0, 0, 0, 0, 9, 0}, {}}},
                       {"ODIN_version", {{7}, {0}}},
                       {"DecReport_id", {{1, 3, 7}, {}}},
                       {"DecReport_decision", {{0, 1, 1}, {}}},
                       {"DecReport_errors", {{0, 5, 0}, {}}},
                       {"DecReport_candidates", {{0, 10, 1}, {}}},
                       {"DecReport_stage", {{1, 2, 1}, {}}},
                       {"DecReport_key", {{70, 70, 0}, {}}},
                       {"DecReport_tck", {{80, 80, 90}, {}}},
                       {"DecReport_task", {{1, 1, 2}, {}}},
                       {"RoutingBit_number", {{1, 31, 64}, {}}},
                       {"Record_compression", {{1}, {0}}},
                       {"Record_mask0", {{1}, {1}}},
                       {"Record_mask3", {{4}, {4}}},
                       {"Record_orbit", {{5}, {5}}},
                       {"Record_bunch", {{6}, {6}}}};
  for (auto const& [name, rows] : expected) EXPECT_EQ(table[name], rows) << name;
}

/// Of many sizes, some compressed and so of odd lengths, some without a checksum; over 2 MiB in all.
inline std::vector<std::string> varied_records() {
  std::mt19937 random(5);
  std::vector<std::string> records;
  for (std::uint32_t event = 0; event < 1500; ++event) {
    std::string payload(random() % (event % 10 == 0 ? 30'000 : 300), '\0');
    for (char& byte : payload) byte = static_cast<char>(random());
    std::string const body = bank(9, 1, 0, payload) + odin_bank(event);
    records.push_back(event % 7 == 3 ? record(zlib_frame(body), 1) : record(body));
    if (event % 11 == 5) records.back().replace(12, 4, 4, '\0');
  }
  return records;
}

inline std::string joined(std::vector<std::string> const& parts) {
  std::string whole;
  for (std::string const& part : parts) whole += part;
  return whole;
}

TEST_F(MdfReading, AnyBatchSizeGivesEveryRecordAndFindsAWrongChecksum) {
  std::vector<std::string> records = varied_records();
  auto const file = trigger::open_event_file(save("varied.mdf", joined(records)));
  ASSERT_GT(file->pieces(100).size(), 2U);
  for (int const batch_size : {1, 100, 100'000}) {
    Rows const words = read_table(*file, {{{"ODIN_words", 0}}, {"ODIN_words"}}, batch_size)["ODIN_words"];
    ASSERT_EQ(words.size(), records.size());
    for (std::size_t event = 0; event < words.size(); ++event) ASSERT_EQ(words[event].at(8), event);
  }

  // This menu reads no branch.
  auto const menu = trigger::Menu::from_text("[[line]]\nname = 'All'");
  for (int const entry : {0, 17, 800, 1499}) {
    records[entry].back() ^= 1;
    auto const inputs = trigger::open_inputs(menu, {save("flipped.mdf", joined(records))});
    records[entry].back() ^= 1;
    EXPECT_THROW(trigger::run(menu, inputs), trigger::FailedCheck);
    EXPECT_ERROR(read_table(path("flipped.mdf")),
                 "flipped.mdf: the record at byte " +
                     std::to_string(joined({records.begin(), records.begin() + entry}).size()) + " (entry " +
                     std::to_string(entry) + "): wrong checksum");
  }
}

TEST_F(MdfReading, NamesTheRecordAndTheDamage) {
  std::string const good = record(odin_bank(1));
  std::string const frame = zlib_frame(odin_bank(2));
  auto const with = [](std::string bytes, int at, std::string const& part) {
    return bytes.replace(at, part.size(), part);
  };
  std::string bomb;
  for (int i = 0; i < 5; ++i)
    bomb += "ZL\x08" + little_endian(20'000, 3) + "\xff\xff\xff" + std::string(20'000, 'x');
  std::vector<std::pair<std::string, std::string>> const cases{
      {good.substr(0, 47), "the file is cut off: a record's header has 48 bytes, but 47 are left"},
      {good.substr(0, 95), "the file is cut off: it has 96 bytes, but 95 are left"},
      {with(good, 4, "a"), "damaged, or not LHCb's MDF: the three copies of its size are 96, 97 and 96"},
      {std::string(48, '\0'), "damaged: its size is 0 bytes"},
      {with(good, 0, bytes_of({1U << 31, 1U << 31, 1U << 31})),
       "it has 2147483648 bytes, but the limit is 64 MiB"},
      {with(good, 17, "\x27"), "its header is of version 2"},
      {record("", 0, 2), "it is a multi-event packet"},
      {record(odin_bank(2, 5)), "its ODIN bank is of version 5"},
      {record(bank(16, 7, 0, "four")), "damaged: its ODIN bank has 4 bytes"},
      {record(odin_bank(2) + odin_bank(3)), "it has two ODIN banks"},
      {record(bank(48, 0, 0, "") + odin_bank(2)), "it holds several crossings"},
      {record(bank(17, 3, 0x100, "four")), "damaged: its HltDecReports bank has 4 bytes"},
      {record(odin_bank(2) + "\xcb\xcb"), "damaged: the bank at byte 48 of its body is cut off"},
      {record(with(odin_bank(2), 0, "\xca")), "damaged: the bank at byte 0 of its body begins with 0xCBCA"},
      {record(with(odin_bank(2), 2, "\x07")), "damaged: the bank at byte 0 of its body has a length of 7"},
      {record(with(odin_bank(2), 2, "\x31")), "damaged: the bank at byte 0 of its body has a length of 49"},
      {record(with(frame, 0, "ZS"), 1), "it is compressed with Zstandard"},
      {record(odin_bank(2), 1), "damaged: it is marked as compressed"},
      {record(frame.substr(0, frame.size() - 1), 1), "damaged: a compressed frame runs past"},
      {record(with(frame, 6, "\x31"), 1), "damaged: a zlib stream does not unpack to its 49 bytes"},
      {record(with(frame, 8, "\x7f"), 1), "damaged: a compressed frame claims more"},
      {record(bomb, 1), "it unpacks to 83886075 bytes, but the limit is 64 MiB"}};
  for (auto const& fault : cases) {
    EXPECT_ERROR(read_table(save("bad", good + fault.first)),
                 "bad: the record at byte 96 (entry 1): " + fault.second);
  }
  EXPECT_ERROR(read_table(save("first.MDF", with(good, 0, "{"))), "the record at byte 0 (entry 0): damaged");
  EXPECT_ERROR(read_table(save("car.mdf", "MDF     4.10    " + good)), "is an ASAM measurement file");
  // Its first byte is a brace.
  EXPECT_EQ(read_table(save("brace", record(bank(9, 0, 0, std::string(67, 'x')).substr(0, 75))))["Bank_size"],
            Rows{{67}});
}

}  // namespace locus::test
