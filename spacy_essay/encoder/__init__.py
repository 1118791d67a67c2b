"""The shared encoder: word pieces, their topical vectors, and the ONNX network."""
