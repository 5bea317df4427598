import 'package:flutter/material.dart';

import 'today_screen.dart';

void main() => runApp(const MaterialApp(home: TodayScreen()));
