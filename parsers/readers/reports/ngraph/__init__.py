"""The placement log of the nGraph bridge and of OpenVINO integration with TensorFlow."""
