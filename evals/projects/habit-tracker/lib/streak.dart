import 'package:flutter_riverpod/flutter_riverpod.dart';

final streakProvider = StateProvider((ref) => 0);
