#include "plumbline/calib/marker_bits.h"

#include <opencv2/aruco/dictionary.hpp>

namespace plumbline {

MarkerBits PrintableMarker(int id) {
  using cv::aruco::Dictionary;
  const auto dictionary = cv::aruco::getPredefinedDictionary(cv::aruco::DICT_4X4_1000);
  const cv::Mat_<uint8_t> code = Dictionary::getBitsFromByteList(dictionary->bytesList.row(id), 4);
  MarkerBits bits = {};
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) bits[row + 1][column + 1] = code(row, column) != 0;
  }
  return bits;
}

}  // namespace plumbline
