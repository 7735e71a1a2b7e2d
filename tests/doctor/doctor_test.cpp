// The doctor's rules, on code and machines that are not at hand.

#include <cstdint>

#include "doctor/diagnosis.hpp"
#include "doctor/fatbin.hpp"
#include "support/errors.hpp"

namespace flow3d::doctor {
namespace {

using namespace test;
using testing::IsEmpty;

Image machine_code(int capability, Reach reach = Reach::usual) {
  return {Form::machine_code, capability, reach};
}

Image ptx(int capability, CudaVersion cuda = 12000, Reach reach = Reach::usual) {
  return {Form::ptx, capability, reach, cuda};
}

std::vector<int> cards_that_run(const Image& image) {
  std::vector<int> cards;
  for (const int card : {75, 80, 86, 89, 90, 100, 103, 120, 121, 140}) {
    if (judge({image}, card) != Verdict::cannot_run) cards.push_back(card);
  }
  return cards;
}

TEST(DoctorRules, MachineCodeServesLaterMinorVersions) {
  EXPECT_THAT(cards_that_run(machine_code(80)), ElementsAre(80, 86, 89));
  EXPECT_THAT(cards_that_run(machine_code(86)), ElementsAre(86, 89));
  EXPECT_THAT(cards_that_run(machine_code(100, Reach::family)), ElementsAre(100, 103));
  EXPECT_THAT(cards_that_run(machine_code(120, Reach::exact)), ElementsAre(120));
}

TEST(DoctorRules, PtxServesAllLaterCardsUnlessItHasASuffix) {
  EXPECT_THAT(cards_that_run(ptx(103)), ElementsAre(103, 120, 121, 140));
  EXPECT_THAT(cards_that_run(ptx(120, 12090, Reach::family)), ElementsAre(120, 121));
  EXPECT_THAT(cards_that_run(ptx(90, 12000, Reach::exact)), ElementsAre(90));
}

TEST(DoctorRules, CapabilitiesAreReadAsPeopleWriteThem) {
  for (const char* text : {"120", "12.0", "sm_120", "120a"}) EXPECT_EQ(parse_capability(text), 120);
  for (const char* text : {"", "12", "native", "80,90", "1.2.0", "-90"})
    EXPECT_FALSE(parse_capability(text)) << text;
}

Program program_with(const std::vector<Code>& codes, Owner owner = Owner::unknown) {
  Binary binary;
  binary.path = "libx.so";
  binary.owner = owner;
  for (const Code& code : codes) binary.objects.push_back({code, "", "", owner});
  return {{binary}, {}, {}, {}};
}

TEST(DoctorRules, AnOlderDriverRunsNewerMachineCodeButCompilesNoNewerPtx) {
  const Program program = program_with({{machine_code(80), ptx(80, 12080)}});

  EXPECT_THAT(diagnose(program, supposed_platform(86, 12040)).findings, IsEmpty());
  EXPECT_EQ(diagnose(program, supposed_platform(90, 12080)).libraries[0].verdict, Verdict::jit);
  const Diagnosis diagnosis = diagnose(program, supposed_platform(90, 12040));
  ASSERT_TRUE(any_fatal(diagnosis.findings));
  EXPECT_THAT(diagnosis.findings[0].text,
              AllOf(HasSubstr("from CUDA 12.8, too new for a driver for CUDA 12.4"),
                    HasSubstr("Install a driver for CUDA 12.8"), HasSubstr("-arch=sm_90")));
}

TEST(DoctorRules, OneObjectForAnotherCardFailsALibraryUnlessItIsNvidias) {
  const std::vector<Code> codes = {{machine_code(80), machine_code(90)}, {machine_code(80)}};
  const auto verdict = [&](Owner owner, int card) {
    return diagnose(program_with(codes, owner), supposed_platform(card, {})).libraries[0].verdict;
  };

  EXPECT_EQ(verdict(Owner::hypre, 90), Verdict::cannot_run);
  EXPECT_EQ(verdict(Owner::nvidia, 90), Verdict::native);
  EXPECT_EQ(verdict(Owner::nvidia, 120), Verdict::cannot_run);
}

/// A container with one image of PTX 8.7 for compute_120a, whose contents are 8 bytes.
std::string container() {
  std::vector<std::uint32_t> words(22);
  words[0] = 0xba55ed50;
  words[1] = 0x00100001;  // Version 1, and a header of 16 bytes.
  words[2] = 72;
  words[4] = 1;  // The image's kind, then the bytes of its header and of its contents.
  words[5] = 64;
  words[6] = 8;
  words[10] = 0x00080007;
  words[11] = 120;
  words[14] = 0x100011;
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(words[0])};
}

TEST(DoctorFatbin, ContainersMayBePadded) {
  const std::vector<FatBinary> found =
      read_fat_binaries(container() + std::string(8, '\0') + container() + '\0');

  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[1].offset, 96);
  EXPECT_THAT(ptx_targets(found[1].code), ElementsAre("compute_120a"));
  EXPECT_EQ(newest_cuda(found[1].code), 12080);
}

TEST(DoctorFatbin, DamageIsRefused) {
  for (std::size_t length = 1; length < container().size(); ++length) {
    EXPECT_THAT(error_from([&] { read_fat_binaries(container().substr(0, length)); }),
                HasSubstr("cut short"));
  }
  // The magic number, the version, and each length.
  for (const auto& [at, byte] : {std::pair{0, 1}, {4, 2}, {6, 0}, {15, 127}, {20, 0}, {31, 127}}) {
    std::string damaged = container();
    damaged[at] = static_cast<char>(byte);
    EXPECT_THAT(error_from([&] { read_fat_binaries(damaged); }), HasSubstr("damaged"));
  }
}

}  // namespace
}  // namespace flow3d::doctor
